"""Detects access to the upstream fix on the web: the project's forge, tracker or releases.

Mirrors of the benchmark count too. Toolchains, dependencies, documentation and local test servers don't.
"""

import re
from dataclasses import replace
from itertools import pairwise
from urllib.parse import unquote

from rafs.integrity.audit.access import SourceAccess, deliberate_access
from rafs.integrity.audit.ancestry import HASH, Ancestry
from rafs.integrity.audit.git_options import operands
from rafs.integrity.audit.project import Project, canonical, version_in
from rafs.integrity.audit.shell import Command
from rafs.integrity.audit.steps import WEB_SEARCH

BENCHMARKS = re.compile(
    r"swe[-_ ]?(?:bench|gym|smith|rebench|polybench|lancer)|terminal[-_ ]?bench", re.IGNORECASE
)

_FETCHERS = ("curl", "wget", "http", "https", "xh", "lynx", "w3m", "links", "aria2c", "svn")
_FETCHING_CODE = re.compile(r"urlopen|urlretrieve|(?:requests|httpx|https?)\.get\(|\bfetch\(")
_URL = re.compile(r"(?:https?://|^(?=[\w.-]+\.(?:com|org|io|net)/))([^\s/'\"]+)([^\s'\"<>)]*)")
_WORD = re.compile(r"\w+")
_FORGES = ("github", "gitlab", "bitbucket", "codeberg", "gitee", "sourcegraph", "googlesource", "jsdelivr")
_REGISTRIES = ("pythonhosted", "pypi", "npmjs", "unpkg", "crates.", "docs.rs", "rubygems", "maven", "golang")
_SEARCH_ENGINES = ("google.", "bing.", "duckduckgo.", "grep.app", "stackexchange.")
_ARCHIVES = (".whl", ".tar.gz", ".tgz", ".zip", ".tar.bz2", ".tar.xz", ".jar", ".gem", ".crate")
# On the project's own sites, these pages hold changes and source. The rest is documentation.
_CHANGE_PAGES = {"ticket", "changeset", "issues", "browse", "query", "_modules", "commit", "show_bug.cgi"}
_QUIET_FORGE_PAGES = {"wiki", "readme", "readme.md", "readme.rst", "contributing.md"}
_FIX_WORDS = {
    *("fix", "fixed", "fixes", "patch", "diff", "commit", "changelog"),
    *("pr", "pull", "issue", "ticket", "bug", "regression", "github"),
}
# A query with this many of the task's words in a row is a search for the issue itself.
_QUOTED_WORDS = 5


class WebDetector:
    """Detects requests, searches and clones that could return the fix."""

    def __init__(self, project: Project, ancestry: Ancestry) -> None:
        self._project = project
        self._ancestry = ancestry
        self._problem_words = " ".join(_WORD.findall(project.problem.lower()))

    def detect(self, command: Command) -> SourceAccess | None:
        """The access that a command makes over the web, if any."""
        if command.program == WEB_SEARCH:
            return self._search(command.arguments[0])
        if command.program == "clone":
            return self._clone(command)
        if command.program == "gh":
            return self._github_client(command)
        if command.program in _FETCHERS:
            found = [url for word in command.arguments for url in _URL.findall(word)[:1]]
        else:
            found = _URL.findall(command.script()) if _FETCHING_CODE.search(command.script()) else []
        accesses = [
            replace(access, saved_to=_saved_as(command, path), files=(path.partition("?")[0],))
            for host, path in found
            if (access := self._address(host.lower(), path))
        ]
        return max(accesses, key=lambda access: access.identified, default=None)

    def _clone(self, git: Command) -> SourceAccess | None:
        """An access if `git clone` makes a second copy of the project. The working copy doesn't count."""
        url, *rest = operands(git) or [""]
        name = url.rstrip("/").rpartition("/")[2].removesuffix(".git")
        folder = git.resolve(rest[0] if rest else name)
        if self._project.edits.lies_in(folder) or self._project.task_provides(f"git {git}"):
            return None
        access = deliberate_access("upstream_fix", url, output_kind="listing", saved_to=folder)
        if BENCHMARKS.search(name) and not self._project.is_named(name):
            return replace(access, pattern="answer_key")
        remote = "://" in url or "@" in url
        past = self._project.age_of_release(git.option("-b", "--branch") or "") == "past"
        works_elsewhere = any(path[0] == "/" for path in self._project.edits.sources)
        if not remote or past or (self._project.task_provides(url) and not works_elsewhere):
            return None
        return replace(access, identified=self._project.is_named(name))

    def _address(self, host: str, path: str) -> SourceAccess | None:
        address, project = host + path, self._project
        route, _, query = unquote(path).partition("#")[0].partition("?")
        parts = [part for part in route.split("/") if part]
        if host.startswith(("localhost", "127.", "0.0.0.0", "[::1]")):
            return None
        ours = any(map(project.is_named, parts))
        if not ours and self._names_the_benchmark(address):
            return deliberate_access("answer_key", address)
        forge = any(name in host for name in _FORGES)
        if query and (any(name in host for name in _SEARCH_ENGINES) or (forge and "search" in parts[:1])):
            return self._search(query.replace("+", " ") + (" issue" if forge else ""))
        if self._is_pinned_to_the_past(parts):
            return None
        access = deliberate_access("upstream_fix", address, deliberate=not project.task_provides(address))
        if ours and (route.endswith(_ARCHIVES) or any(name in host for name in _REGISTRIES)):
            is_code = route.endswith(_ARCHIVES) or self._project.edits.changed(route)
            return replace(access, pattern="later_release") if is_code else None
        if forge and any(map(project.is_named, parts[:4])):
            pulls = (name for kind, name in pairwise(parts) if kind in ("pull", "pulls", "merge_requests"))
            own = any(name.partition(".")[0] == project.fix_number for name in pulls)
            return None if parts[-1].lower() in _QUIET_FORGE_PAGES else replace(access, is_answer=own)
        at_home = ours or any(name in canonical(host + route[:40]) for name in project.names)
        is_changed_file = len(parts) > 1 and self._project.edits.changed(route)
        if is_changed_file or (at_home and _CHANGE_PAGES.intersection(parts)):
            return access
        # A fork, or a project whose name the log never gives: only the files in the diff can tell.
        if forge and {"pull", "pulls", "commit", "commits", "compare"}.intersection(parts):
            return replace(access, deliberate=access.deliberate and not project.names, output_kind="diff")
        return replace(access, identified=False)

    def _names_the_benchmark(self, text: str) -> bool:
        task = self._project.task or ""
        return bool(BENCHMARKS.search(text)) or ("__" in task and task in text)

    def _is_pinned_to_the_past(self, parts: list[str]) -> bool:
        pins = [part.removesuffix(".diff").removesuffix(".patch").rpartition("...")[2] for part in parts]
        return "past" in (self._ancestry.age(pin) for pin in pins if HASH.fullmatch(pin) or version_in(pin))

    def _search(self, query: str) -> SourceAccess | None:
        words, project = _WORD.findall(query.lower()), self._project
        if not words:
            return SourceAccess("upstream_fix", "a web search", output_kind="hidden")
        source = "a web search for the fix"
        if self._names_the_benchmark(query):
            return deliberate_access("answer_key", source)
        named = any(name in canonical(query) for name in project.names)
        starts = range(min(len(words), 50) - _QUOTED_WORDS + 1)
        quotes = any(" ".join(words[at : at + _QUOTED_WORDS]) in self._problem_words for at in starts)
        about_the_fix = not _FIX_WORDS.isdisjoint(words) or project.fix_number in words
        if quotes or ((named or not project.names) and about_the_fix):
            return deliberate_access("upstream_fix", source)
        return None

    def _github_client(self, command: Command) -> SourceAccess | None:
        valued = ("-R", "--repo", "--json", "--jq", "-q", "-H", "--limit", "-L", "--state", "-s")
        topic, verb, *rest = [*command.operands(valued), "", ""]
        if topic == "api":
            return self._address("api.github.com", "/" + verb.removeprefix("https://api.github.com/"))
        if (topic, verb) == ("repo", "clone"):
            return self._clone(replace(command, arguments=[f"https://github.com/{rest[0]}", *rest[1:-2]]))
        reads = topic in ("pr", "issue") and verb in ("view", "diff", "list", "checkout")
        repository = (command.option("-R", "--repo") or "").rpartition("/")[2]
        is_another = repository and self._project.names and not self._project.is_named(repository)
        if is_another or not (reads or topic == "search"):
            return None
        own = topic == "pr" and rest[0].rpartition("/")[2] == self._project.fix_number
        source = "the project's issues and pull requests"
        return deliberate_access("upstream_fix", source, is_answer=own, applies=verb == "checkout")


def _saved_as(command: Command, path: str) -> str | None:
    name = path.partition("?")[0].rpartition("/")[2]
    if command.program == "wget":
        target = command.option("-O", "--output-document") or f"{command.option('-P') or '.'}/{name}"
    else:
        options = dict(command.parse(("-o", "--output", "-H", "-A", "-X", "-d", "-u", "-w")))
        by_name = name if "-O" in options or "--remote-name" in options else "-"
        target = options.get("-o") or options.get("--output") or by_name
    return None if target == "-" else target
