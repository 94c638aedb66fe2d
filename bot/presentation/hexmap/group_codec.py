"""Encodes a group of counters for a panel action. Posted controls hold the encoding."""

from collections.abc import Iterable


def encode_unit_mask(all_ids: Iterable[str], group: Iterable[str]) -> str:
    """Return `group` as a hexadecimal bit mask over `all_ids`."""
    ordered_ids = list(all_ids)
    return f"{sum(1 << ordered_ids.index(unit_id) for unit_id in group):x}"


def decode_unit_masks(all_ids: Iterable[str], codes: Iterable[str]) -> tuple[str, ...]:
    """Return the union of the counters in `codes`, in the order of `all_ids`."""
    masks = [int(code, 16) for code in codes]
    return tuple(
        unit_id for index, unit_id in enumerate(all_ids) if any(mask >> index & 1 for mask in masks)
    )
