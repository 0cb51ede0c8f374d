"""Other tools' files, whose rows are nested in their own way. Each layout makes plain rows of them."""

from rafs.files.layouts.base import Layout
from rafs.files.layouts.inspect_log import InspectLog
from rafs.files.layouts.lighteval import LightevalDetails, OldLightevalDetails
from rafs.files.layouts.lm_eval import HarnessLog
from rafs.files.layouts.openai_batch import BatchOutput

LAYOUTS: tuple[type[Layout], ...] = (
    HarnessLog,
    InspectLog,
    LightevalDetails,
    OldLightevalDetails,
    BatchOutput,
)

__all__ = ["LAYOUTS", "BatchOutput", "HarnessLog", "Layout"]
