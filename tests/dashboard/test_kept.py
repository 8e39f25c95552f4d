from concurrent.futures import ThreadPoolExecutor

from pokermodel.dashboard.widgets.kept import Watched


def test_a_job_whose_tab_has_closed_can_still_keep_its_result():
    watched = Watched(0)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(watched.set, 7).result()
    assert watched.value == 7
