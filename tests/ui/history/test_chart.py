from trayagg.ui.history.chart import round_step


def test_chart_steps_are_round():
    assert [round_step(most) for most in (0, 4, 5, 90, 520, 10**6)] == [1, 1, 2, 50, 200, 500_000]
