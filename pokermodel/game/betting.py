"""Betting and paying out: whose turn it is, what is legal, what an action does, and who takes each pot.

A hand goes: `seat_stacks`, `post_blinds`, `take_action` while there is an actor, `next_street`
while `has_next_street`, and then `settle`.
"""

from collections.abc import Iterable

from pokermodel._compile import Array, short_range
from pokermodel.game.actions import CALL, FOLD, Action, Kind
from pokermodel.game.hand import LOGGED_MOVES, NO_CARD, NOBODY, NOT_YET, Hand, Player
from pokermodel.game.rules import Rules, Sizing, Street


def seat_stacks(hand: Hand, stacks: Iterable[int]) -> None:
    """Clear the table, and seat agents 0, 1, ... with these stacks, from the button's left to the button."""
    clear_table(hand)
    for agent, stack in enumerate(stacks):
        sit(hand, agent, stack)


def clear_table(hand: Hand) -> None:
    hand.seats = hand.live = hand.able = hand.dead = hand.raked = hand.board_size = hand.move_count = 0
    hand.street = Street.PREFLOP


def sit(hand: Hand, agent: int, stack: int) -> None:
    """Seat a player, who must have chips, left of the last one."""
    player = hand.players[hand.seats]
    player.agent, player.stack = agent, stack
    player.bet = player.put = player.won = 0
    player.folded, player.last, player.faced = False, Kind.NONE, NOT_YET
    player.shown[0] = player.shown[1] = NO_CARD
    hand.seats = hand.live = hand.able = hand.seats + 1


def pay(hand: Hand, player: Player, chips: int) -> int:
    """Put in these chips, or all that the player has. Returns how many that was."""
    paid = min(chips, player.stack)
    player.stack -= paid
    player.put += paid
    hand.able -= int(paid > 0) & int(player.stack == 0)
    return paid


def big_blind_seat(seats: int) -> int:
    """Heads-up, the button posts the small blind. The small blind is always the other of seats 0 and 1."""
    return 0 if seats == 2 else 1


def post_blinds(hand: Hand) -> None:
    """Take the antes and blinds, and open the first street."""
    rules = hand.rules
    if rules.ante:
        for seat in short_range(hand.seats):
            pay(hand, hand.players[seat], rules.ante)
    last = hand.seats - 1
    if rules.big_blind:
        last = big_blind_seat(hand.seats)
        small, big = hand.players[1 - last], hand.players[last]
        small.bet, big.bet = pay(hand, small, rules.small_blind), pay(hand, big, rules.big_blind)
    open_street(hand, rules.big_blind, last)


def open_street(hand: Hand, bet: int, last: int) -> None:
    """Start the betting at this bet, with the player after `last`."""
    hand.bet, hand.raises = bet, int(bet > 0)
    hand.least_raise = hand.rules.bet_size(hand.street)
    _pass_turn(hand, last)


def has_next_street(hand: Hand) -> bool:
    return hand.live > 1 and hand.street + 1 < hand.rules.streets


def next_street(hand: Hand) -> None:
    hand.street = hand.street + 1  # type: ignore[assignment]
    for seat in short_range(hand.seats):
        hand.players[seat].bet, hand.players[seat].faced = 0, NOT_YET
    open_street(hand, 0, hand.seats - 1)


def skip_idle_streets(hand: Hand) -> None:
    """Where nobody is left to bet against, let `next_street` go straight to the last."""
    hand.street = hand.street if hand.able > 1 else hand.rules.streets - 2  # type: ignore[assignment]


def nearest_legal(hand: Hand, action: Action) -> Action:
    """What the actor gets when it asks for this action."""
    if action < CALL:
        return FOLD
    if hand.min_raise == 0 or (action == CALL and hand.can_call):
        return CALL
    return min(max(action, hand.min_raise), hand.max_raise)


def kind_of(hand: Hand, action: Action) -> Kind:
    """What a legal action by the actor amounts to."""
    if action == FOLD:
        return Kind.FOLD
    if action == CALL:
        return Kind.CALL if hand.call else Kind.CHECK
    return Kind.RAISE


def take_action(hand: Hand, action: Action) -> None:
    """Play a legal action for the actor, and pass the turn on."""
    player, live = hand.players[hand.actor], hand.live
    if action == FOLD:
        player.folded = True
        hand.live -= 1
        hand.able -= 1
    elif action == CALL:
        player.bet += pay(hand, player, hand.call)
    else:
        player.bet += pay(hand, player, action - player.bet)
        if hand.rules.sizing == Sizing.NO_LIMIT:
            hand.least_raise = max(hand.least_raise, action - hand.bet)
        hand.bet = action
        hand.raises += 1
    player.last, player.faced = kind_of(hand, action), hand.bet
    if hand.move_count < LOGGED_MOVES:
        move = hand.moves[hand.move_count]
        move.seat, move.street, move.kind, move.bet = hand.actor, hand.street, player.last, player.bet
        move.call, move.pot, move.players = hand.call, hand.pot, live
        hand.move_count += 1
    _pass_turn(hand, hand.actor)


def _pass_turn(hand: Hand, last: int) -> None:
    hand.actor = NOBODY
    if hand.live == 1 or hand.able == 0:
        return
    seat = last
    for _ in short_range(hand.seats):
        seat = _left_of(hand, seat)
        player = hand.players[seat]
        if (player.faced < hand.bet) & (player.stack > 0) & (not player.folded):
            _offer(hand, seat)
            return


def _offer(hand: Hand, seat: int) -> None:
    """Give a player the turn and work out its options, unless it has nothing left to decide."""
    player, rules = hand.players[seat], hand.rules
    if hand.able == 1 and not _rival_can_exceed(hand, seat, player.bet):
        return
    all_in, pot = player.bet + player.stack, hand.dead
    for other in short_range(hand.seats):
        pot += min(hand.players[other].put, player.put + player.stack)
    hand.actor, hand.pot, hand.call = seat, pot, min(hand.bet, all_in) - player.bet
    hand.min_raise = hand.max_raise = 0
    hand.can_call = True
    may_raise = all_in > hand.bet and hand.raises < rules.cap and _is_open_to(hand, player)
    if may_raise and _rival_can_exceed(hand, seat, hand.bet):
        hand.min_raise = all_in if rules.sizing == Sizing.ALL_IN else min(hand.bet + hand.least_raise, all_in)
        hand.max_raise = hand.min_raise if rules.sizing == Sizing.FIXED else all_in
        hand.can_call = rules.sizing != Sizing.ALL_IN


def _rival_can_exceed(hand: Hand, seat: int, bet: int) -> bool:
    """Whether another live player has bet more than this, or could. The likeliest is on the left."""
    for _ in short_range(hand.seats - 1):
        seat = _left_of(hand, seat)
        rival = hand.players[seat]
        if (rival.bet + rival.stack > bet) & (not rival.folded):
            return True
    return False


def _left_of(hand: Hand, seat: int) -> int:
    return seat + 1 if seat + 1 < hand.seats else 0


def _is_open_to(hand: Hand, player: Player) -> bool:
    """A player who has acted may raise again only after a full raise, or short ones that add up to one."""
    if player.faced == NOT_YET:
        return True
    return hand.bet - player.faced >= hand.least_raise and not hand.rules.first_turn_raises


_NO_CEILING = 2**63 - 1


def rake_of(chips: int, rules: Rules, rounding: float, taken: int) -> int:
    """The house's share of a pot, after it has `taken` so much from the hand's other pots.

    `rounding` is added before rounding down. Drawn evenly from 0 to 1, it makes the share right on average.
    """
    rake = min(int(chips * rules.rake + rounding), chips)
    return min(rake, rules.rake_cap - taken) if rules.rake_cap else rake


def settle(hand: Hand, values: Array[int], rounding: float = 0.0) -> None:
    """Set what each player `won`, given the value of each live player's cards. Higher is better."""
    if hand.seats == 2 and not (hand.rules.rake or hand.dead):
        _settle_heads_up(hand, values)
        return
    staked, floor, paid = _return_unmatched(hand), -1, 0
    while floor != _NO_CEILING:
        ceiling, winner, winners = _next_pot(hand, values, floor)
        chips = hand.dead + (staked if ceiling == _NO_CEILING else _staked_up_to(hand, ceiling)) - paid
        paid += chips
        if hand.rules.rake:
            rake = rake_of(chips, hand.rules, rounding, hand.raked)
            hand.raked, chips = hand.raked + rake, chips - rake
        if winners == 1:
            hand.players[winner].won += chips
        else:
            share, odd = divmod(chips, winners)
            for seat in short_range(hand.seats):  # Odd chips go one each, starting left of the button.
                wins = int(_claim(hand, values, seat, floor) == values[winner])
                hand.players[seat].won += wins * (share + int(odd > 0))
                odd -= wins
        floor = ceiling


def _settle_heads_up(hand: Hand, values: Array[int]) -> None:
    """Two players have no side pot and no odd chip."""
    stake = min(hand.players[0].put, hand.players[1].put)
    for seat in range(2):
        player, lead = hand.players[seat], _claim(hand, values, seat, -1) - _claim(hand, values, 1 - seat, -1)
        player.stack, player.put = player.stack + player.put - stake, stake
        player.won = stake * (int(lead > 0) + int(lead >= 0))


def _return_unmatched(hand: Hand) -> int:
    """Give back the part of the largest stake that nobody matched. Returns the sum of what stays staked."""
    top, largest, second, staked = 0, 0, 0, 0
    for seat in short_range(hand.seats):
        put = hand.players[seat].put
        top, staked = (seat if put > largest else top), staked + put
        largest, second = max(largest, put), max(second, min(largest, put))
    hand.players[top].put = second
    hand.players[top].stack += largest - second
    return staked - (largest - second)


def _staked_up_to(hand: Hand, ceiling: int) -> int:
    chips = 0
    for seat in short_range(hand.seats):
        chips += min(hand.players[seat].put, ceiling)
    return chips


def _claim(hand: Hand, values: Array[int], seat: int, floor: int) -> int:
    """A player's value for the pot above this stake, or -1 if it has no part in that pot."""
    player = hand.players[seat]
    return values[seat] | -int((player.put <= floor) | player.folded)


def _next_pot(hand: Hand, values: Array[int], floor: int) -> tuple[int, int, int]:
    """The stake at which the pot above `floor` ends, a seat that wins it, and how many seats do."""
    ceiling, highest, best, winner, winners = _NO_CEILING, 0, 0, 0, 0
    for seat in short_range(hand.seats):
        value, put = _claim(hand, values, seat, floor), hand.players[seat].put
        ceiling = min(ceiling, put if value >= 0 else _NO_CEILING)
        highest = max(highest, put if value >= 0 else 0)
        winners = 1 if value > best else winners + int(value == best)
        winner, best = (seat if value >= best else winner), max(best, value)
    # The last pot also takes whatever players put in beyond it before they folded.
    return (_NO_CEILING if ceiling == highest else ceiling), winner, winners
