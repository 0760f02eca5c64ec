"""Steps mode: the runtime walks the plan, and the model only listens."""
