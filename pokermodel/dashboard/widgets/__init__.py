"""The widgets that pages are made of. They show any text as plain text, never as HTML."""

from pokermodel.dashboard.widgets.address import *
from pokermodel.dashboard.widgets.buttons import *
from pokermodel.dashboard.widgets.chart import *
from pokermodel.dashboard.widgets.fields import *
from pokermodel.dashboard.widgets.jobs import *
from pokermodel.dashboard.widgets.layout import *
from pokermodel.dashboard.widgets.tab import *
