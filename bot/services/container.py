"""Constructs every service on one database."""

from typing import NamedTuple

from bot.services.absences import AbsenceService
from bot.services.ai_workers import WorkerPools, create_worker_pools
from bot.services.campaigns import CampaignService
from bot.services.catalogue import Catalogue
from bot.services.clock import Clock
from bot.services.computer_players import ComputerPlayerService
from bot.services.damage.rulings import DamageRulingService
from bot.services.greetings import GreetingService
from bot.services.hosting import HostingService
from bot.services.lobby import LobbyService, SeedGenerator, generate_secret_seed
from bot.services.matches.clocks import MatchClockService
from bot.services.matches.forks import ForkService
from bot.services.matches.gameplay import GameplayService
from bot.services.matches.hints import HintService
from bot.services.matches.replays import ReplayService
from bot.services.matches.repository import MatchRepository
from bot.services.matches.reviews import ReviewService
from bot.services.matches.staff_plans import StaffPlanService
from bot.services.moderation import ModerationService
from bot.services.notes import NotesService
from bot.services.open_seats import OpenSeatService
from bot.services.outbox import OutboxService
from bot.services.packs.service import ServerPackService
from bot.services.packs.upload_queue import UploadQueue
from bot.services.ratings import RatingService
from bot.services.search import SearchService
from bot.services.server_settings import ServerSettingsService
from bot.services.servers import ServerAvailabilityService
from bot.services.tournaments.leagues import LeagueService
from bot.services.tournaments.organising import OrganisingService
from bot.services.tournaments.player_standings import StandingService
from bot.services.tournaments.repository import TournamentRepository
from bot.services.tournaments.rounds import RoundService
from bot.services.tournaments.scheduler import TournamentScheduler
from bot.services.tournaments.service import TournamentService
from bot.services.tutorial import TutorialService
from bot.services.uptime import UptimeClock
from bot.services.users import UserService


class Services(NamedTuple):
    match_repository: MatchRepository
    worker_pools: WorkerPools
    computer_players: ComputerPlayerService
    lobby: LobbyService
    open_seats: OpenSeatService
    gameplay: GameplayService
    staff_plans: StaffPlanService
    hints: HintService
    reviews: ReviewService
    clocks: MatchClockService
    users: UserService
    absences: AbsenceService
    moderation: ModerationService
    replays: ReplayService
    forks: ForkService
    tutorial: TutorialService
    tournament_scheduler: TournamentScheduler
    tournaments: TournamentService
    organising: OrganisingService
    leagues: LeagueService
    standings: StandingService
    rounds: RoundService
    ratings: RatingService
    outbox: OutboxService
    campaigns: CampaignService
    servers: ServerAvailabilityService
    server_settings: ServerSettingsService
    greetings: GreetingService
    damage_rulings: DamageRulingService
    search: SearchService
    notes: NotesService
    server_packs: ServerPackService
    pack_uploads: UploadQueue
    hosting: HostingService
    clock: Clock
    uptime: UptimeClock
    catalogue: Catalogue


def build_services(
    match_repository: MatchRepository,
    generate_seed: SeedGenerator = generate_secret_seed,
    worker_pools: WorkerPools | None = None,
) -> Services:
    worker_pools = worker_pools or create_worker_pools()
    computer_players = ComputerPlayerService(match_repository, worker_pools)
    tournament_repository = TournamentRepository(match_repository)
    tournament_scheduler = TournamentScheduler(tournament_repository, generate_seed)
    lobby = LobbyService(match_repository, generate_seed)
    standings = StandingService(tournament_repository)
    return Services(
        match_repository,
        worker_pools,
        computer_players,
        lobby,
        OpenSeatService(match_repository, lobby),
        GameplayService(match_repository, computer_players),
        StaffPlanService(match_repository, worker_pools),
        HintService(match_repository, worker_pools),
        ReviewService(match_repository, worker_pools),
        MatchClockService(tournament_repository),
        UserService(match_repository),
        AbsenceService(tournament_repository),
        ModerationService(tournament_repository),
        ReplayService(match_repository),
        ForkService(match_repository, lobby, generate_seed),
        TutorialService(),
        tournament_scheduler,
        TournamentService(tournament_repository, tournament_scheduler, generate_seed),
        OrganisingService(tournament_repository),
        LeagueService(match_repository),
        standings,
        RoundService(tournament_repository),
        RatingService(match_repository.database),
        OutboxService(match_repository, standings),
        CampaignService(match_repository),
        ServerAvailabilityService(match_repository, tournament_repository),
        ServerSettingsService(match_repository.database),
        GreetingService(match_repository),
        DamageRulingService(tournament_repository, tournament_scheduler),
        SearchService(match_repository.database),
        NotesService(match_repository.database),
        ServerPackService(match_repository.database, match_repository.catalogue),
        UploadQueue(match_repository.clock),
        HostingService(match_repository.database),
        match_repository.clock,
        match_repository.uptime,
        match_repository.catalogue,
    )
