"""The file that the assistant changes in transcript.jsonl."""

from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")


def round_total(total: Decimal) -> Decimal:
    return total.quantize(CENT, ROUND_HALF_UP)
