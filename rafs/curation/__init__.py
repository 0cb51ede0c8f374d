"""Makes data sets from results: chooses traces, and lays them out as trainers read them."""

from rafs.curation.formats import Format, curate
from rafs.curation.selection import Keep, candidate_of, select
from rafs.curation.tables import check_data_set_output, to_dataset, to_pandas, write_data_set

__all__ = [
    "Format",
    "Keep",
    "candidate_of",
    "check_data_set_output",
    "curate",
    "select",
    "to_dataset",
    "to_pandas",
    "write_data_set",
]
