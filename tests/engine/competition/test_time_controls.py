from engine.competition.time_controls import DAY, HOUR, MINUTE, TIME_CONTROLS, Timer

DAILY, LIVE = TIME_CONTROLS["daily"], TIME_CONTROLS["live"]


def build_running_timer(time_control, start=0):
    return Timer(time_control.reserve).begin_wait(time_control).run_from(start, 0)


def test_reserve_is_used_only_after_the_allowance():
    assert build_running_timer(DAILY).deadline == 96 * HOUR
    assert build_running_timer(DAILY).end_wait(DAILY, 23 * HOUR) == Timer(72 * HOUR)
    assert build_running_timer(DAILY).end_wait(DAILY, 30 * HOUR) == Timer(66 * HOUR)
    assert build_running_timer(DAILY).end_wait(DAILY, 200 * HOUR) == Timer(0)


def test_live_time_control_adds_its_increment():
    assert build_running_timer(LIVE).end_wait(LIVE, 5 * MINUTE) == Timer(16 * MINUTE)


def test_untimed_timer_never_expires():
    assert not build_running_timer(TIME_CONTROLS["untimed"]).is_expired(1000 * DAY)


def test_timer_is_suspended_during_pause_and_absence():
    paused = build_running_timer(DAILY).run_from(None, 10 * HOUR)
    assert paused.deadline is None
    away = paused.run_from(9 * DAY, 5 * DAY)
    assert away.deadline == 9 * DAY + 86 * HOUR
    assert away.run_from(6 * DAY, 6 * DAY).deadline == 6 * DAY + 86 * HOUR


def test_absence_does_not_suspend_an_expired_timer():
    assert build_running_timer(DAILY).run_from(9 * DAY, 5 * DAY).is_expired(5 * DAY)


def test_time_added_after_expiry_counts_from_when_it_is_added():
    assert (
        build_running_timer(DAILY).add_time(DAY, 9 * DAY).run_from(9 * DAY, 9 * DAY).deadline
        == 10 * DAY
    )
    assert Timer(HOUR).add_time(HOUR, 0) == Timer(2 * HOUR)
