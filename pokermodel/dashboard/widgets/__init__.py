"""The widgets that pages are made of. They show any text as plain text, never as HTML."""

from pokermodel.dashboard.widgets.address import use_address
from pokermodel.dashboard.widgets.asking import confirm
from pokermodel.dashboard.widgets.buttons import (
    Button,
    CommandBox,
    CopyBox,
    Dialog,
    Download,
    Menu,
    RecordDownload,
    Upload,
)
from pokermodel.dashboard.widgets.chart import Chart
from pokermodel.dashboard.widgets.errors import ErrorBoundary, explain_error
from pokermodel.dashboard.widgets.fields import (
    Checkbox,
    Choice,
    NumberField,
    Select,
    Slider,
    TextArea,
    TextField,
)
from pokermodel.dashboard.widgets.job_views import JobResult, JobStatus
from pokermodel.dashboard.widgets.jobs import Job, ProgressReporter, use_job, use_result
from pokermodel.dashboard.widgets.kept import per_tab, use_kept
from pokermodel.dashboard.widgets.layout import (
    Cards,
    ColumnPage,
    Columns,
    Details,
    Link,
    Note,
    Panel,
    Prose,
    Row,
    Stack,
    Stat,
    Swatch,
    Table,
    Text,
    Workbench,
    tag,
)
from pokermodel.dashboard.widgets.range_grid import RangeGrid
from pokermodel.dashboard.widgets.refusals import check_fields, clear_fields, use_refused
from pokermodel.dashboard.widgets.tab import link, notify, save_file, use_query

__all__ = [
    "Button",
    "Cards",
    "Chart",
    "Checkbox",
    "Choice",
    "ColumnPage",
    "Columns",
    "CommandBox",
    "CopyBox",
    "Details",
    "Dialog",
    "Download",
    "ErrorBoundary",
    "Job",
    "JobResult",
    "JobStatus",
    "Link",
    "Menu",
    "Note",
    "NumberField",
    "Panel",
    "ProgressReporter",
    "Prose",
    "RangeGrid",
    "RecordDownload",
    "Row",
    "Select",
    "Slider",
    "Stack",
    "Stat",
    "Swatch",
    "Table",
    "Text",
    "TextArea",
    "TextField",
    "Upload",
    "Workbench",
    "check_fields",
    "clear_fields",
    "confirm",
    "explain_error",
    "link",
    "notify",
    "per_tab",
    "save_file",
    "tag",
    "use_address",
    "use_job",
    "use_kept",
    "use_query",
    "use_refused",
    "use_result",
]
