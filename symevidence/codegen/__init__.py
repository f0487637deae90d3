"""Writing accurate numeric code for a formula. The search proposes; ball arithmetic and the kernel judge."""
