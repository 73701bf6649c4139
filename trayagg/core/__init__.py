"""Pure logic. It is given events and the time, and imports no Qt, bus, database or clock."""
