"""`make test-live`: the solved notebooks on the configured real model, within a budget."""
