"""One record for each named distribution. The kernel trusts them."""

from types import MappingProxyType

from . import continuous, discrete

LAWS = MappingProxyType({law.name: law for law in (*continuous.RECORDS, *discrete.RECORDS)})
