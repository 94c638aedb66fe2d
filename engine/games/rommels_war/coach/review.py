"""Reviews a match in two passes: a cheap one over every decision, a deep one over the worst.

The deep pass has its own samples, and only its figures are reported. A decision that looked bad
by chance in the first pass is therefore dropped, and a reported cost is not inflated by it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from engine.core.game import Seat
from engine.core.review import ChartPoint, Finding, JobRunner, PlayedDecision, Review, ReviewEntry
from engine.games.rommels_war.coach import jobs
from engine.games.rommels_war.coach.timeline import (
    PLAYER_TURN_LENGTH,
    Timeline,
    build_timeline,
    get_start_time,
)
from engine.games.rommels_war.rules.victory import VictoryLevel
from engine.games.rommels_war.state import Question, State

DEFAULT_EFFORT = 200
"""The simulations for one decision in the deep pass. A review uses at most 15 times as many."""
MAX_FINDING_COUNT = 3
MIN_REPORTED_COST = 0.05
"""In win probability. The report rounds to 5%, so a smaller cost might show as none."""
MIN_CANDIDATE_COST = 0.005
MAX_CANDIDATE_COUNT = 7
MAX_CANDIDATES_PER_TURN = 2
# The cheap pass's effort, as multiples of the deep pass's effort for one decision.
TURN_SCREENING_RATIO = 1 / 4
BATTLE_SCREENING_RATIO = 1 / 10
MAX_TOTAL_SCREENING_RATIO = 8


async def review_match(
    initial_state: State,
    entries: Sequence[ReviewEntry],
    seat: Seat,
    run_job: JobRunner,
    effort: int = DEFAULT_EFFORT,
) -> Review:
    timeline = build_timeline(initial_state, entries, seat)
    decisions = timeline.decisions
    chart = await _build_chart(timeline, seat, run_job)
    screening_efforts = _allocate_screening_effort(decisions, effort)
    spent_effort = 0
    total_effort = sum(screening_efforts) + effort * min(len(decisions), MAX_CANDIDATE_COUNT)

    async def judge_decision(decision: PlayedDecision, stage: str, job_effort: int) -> Finding:
        nonlocal spent_effort
        # The seed must not use the log index, which counts the opponent's secret orders.
        seed = f"{stage}/{len(decision.view.history)}"
        job = partial(jobs.judge_decision, decision.view, decision.orders, seed, job_effort)
        judgement = await run_job(job, spent_effort / total_effort)
        spent_effort += job_effort
        return Finding(decision, judgement)

    screened = [
        await judge_decision(decision, "screening", screening_effort)
        for decision, screening_effort in zip(decisions, screening_efforts, strict=True)
    ]
    candidates = select_costliest(screened, MIN_CANDIDATE_COST, MAX_CANDIDATES_PER_TURN)
    confirmed = [
        await judge_decision(candidate.decision, "confirmation", effort)
        for candidate in candidates[:MAX_CANDIDATE_COUNT]
    ]
    findings = select_costliest(confirmed, MIN_REPORTED_COST, max_per_turn=1)
    return Review(chart, findings[:MAX_FINDING_COUNT], len(decisions))


def select_costliest(
    findings: Iterable[Finding], min_cost: float, max_per_turn: int
) -> list[Finding]:
    """Return `findings` by descending cost, with at most `max_per_turn` from one player-turn."""
    counts_by_time, selected = Counter[float](), []
    for finding in sorted(findings, key=lambda finding: -finding.judgement.cost):
        time = finding.decision.time
        if finding.judgement.cost >= min_cost and counts_by_time[time] < max_per_turn:
            counts_by_time[time] += 1
            selected.append(finding)
    return selected


def _allocate_screening_effort(decisions: Sequence[PlayedDecision], effort: int) -> list[int]:
    ratios = [
        TURN_SCREENING_RATIO if decision.view.question is Question.TURN else BATTLE_SCREENING_RATIO
        for decision in decisions
    ]
    scale = effort / max(1, sum(ratios) / MAX_TOTAL_SCREENING_RATIO)
    return [max(1, int(ratio * scale)) for ratio in ratios]


async def _build_chart(timeline: Timeline, seat: Seat, run_job: JobRunner) -> list[ChartPoint]:
    states, final_state = timeline.turn_starts, timeline.final_state.public_state
    if not states:
        return []
    job = partial(jobs.estimate_win_probabilities, states, final_state.sides[seat])
    chart = [
        ChartPoint(get_start_time(state.public_state), probability)
        for state, probability in zip(states, await run_job(job, 0), strict=True)
    ]
    # A resignation or a timeout says nothing about the position, so the last estimate stands.
    outcome, end_probability = final_state.outcome, chart[-1].win_probability
    if outcome and outcome.level in VictoryLevel:
        end_probability = float(outcome.winner == seat)
    return [*chart, ChartPoint(chart[-1].time + PLAYER_TURN_LENGTH, end_probability)]
