"""Reading a text beside its facts: what the entailment metrics and the audit are built on."""
