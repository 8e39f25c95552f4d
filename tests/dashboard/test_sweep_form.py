import pytest

from pokermodel.dashboard.pages.sweep.form import Swept, first_form, sweepable


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["rational", "bluffer(aggression=3)"], ["bluffer.probability", "population.bluffer"]),
        (["rational", "bluffer as liar"], ["liar.probability", "population.liar"]),
        (["rational", "bluffer", "bluffer(aggression=3)"], ["bluffer.probability", "population.bluffer"]),
        (["bluffer"], ["bluffer.probability", "population.bluffer"]),
        (["rational"], [sweepable({"rational": 1})[0], ""]),
    ],
)
def test_swept_names_follow_an_edit_of_the_population(labels, names):
    form = first_form()._replace(second=Swept("population.bluffer", "10, 20"))
    form = form.with_settings({**form.settings, "population": dict.fromkeys(labels, 20)})
    assert [form.first.name, form.second.name] == names
    assert form.grid().size().cells > 1


def test_an_empty_seed_is_drawn_into_the_form_and_its_file():
    form = first_form().with_settings({**first_form().settings, "seed": None})
    assert f"seed = {form.settings['seed']:d}\n" in form.grid().dumps()
