"""The widgets that pages are made of. They show any text as plain text, never as HTML."""

from pokermodel.dashboard.widgets.address import changed_query, known_names, use_address
from pokermodel.dashboard.widgets.buttons import (
    Button,
    CommandBox,
    CopyBox,
    Dialog,
    Download,
    MadeBy,
    Menu,
    TableDownload,
    Upload,
    UploadFiles,
    confirm,
    save_record,
)
from pokermodel.dashboard.widgets.chart import Chart, ChartPanel
from pokermodel.dashboard.widgets.fields import (
    Checkbox,
    Choice,
    NumberField,
    RangeGrid,
    Select,
    Slider,
    TextArea,
    TextField,
    check_fields,
    clear_fields,
    use_refused,
)
from pokermodel.dashboard.widgets.jobs import (
    BackgroundJob,
    JobResult,
    JobStatus,
    ProgressReporter,
    use_job,
    use_result,
)
from pokermodel.dashboard.widgets.layout import (
    Cards,
    Child,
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
from pokermodel.dashboard.widgets.tab import (
    Setter,
    Watched,
    call_browser,
    explain_error,
    link,
    notify,
    per_tab,
    save_file,
    use_kept,
    use_query,
    use_watched,
)
