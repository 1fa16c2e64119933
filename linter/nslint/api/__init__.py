"""The use cases, shared by the command and the public functions. Only this layer hands the rules to the engine."""
