"""The application service: open projects, their jobs and the user's decisions, with no UI."""

from phrasescope.storage.library import SavedAnalysisInfo
from phrasescope.workspace.decisions import Decisions, Snapshot
from phrasescope.workspace.drafts import ALL_FILES, UPLOAD_SOURCE, ImportForm, is_analysis_file
from phrasescope.workspace.jobs import Job
from phrasescope.workspace.local import LocalWorkspace
from phrasescope.workspace.predecessors import Predecessor
from phrasescope.workspace.project import Project
from phrasescope.workspace.released_links import DECISION_PARAMETERS, parse_link_decisions
from phrasescope.workspace.sections import Gold
from phrasescope.workspace.service import Workspace, describe_mining
from phrasescope.workspace.sharing import SHARE_ENV_VAR, SharedProjects

__all__ = [
    "ALL_FILES",
    "DECISION_PARAMETERS",
    "SHARE_ENV_VAR",
    "UPLOAD_SOURCE",
    "Decisions",
    "Gold",
    "ImportForm",
    "Job",
    "LocalWorkspace",
    "Predecessor",
    "Project",
    "SavedAnalysisInfo",
    "SharedProjects",
    "Snapshot",
    "Workspace",
    "describe_mining",
    "is_analysis_file",
    "parse_link_decisions",
]
