class Embedding:
    def embed(self, text: str) -> list[float]:
        raise NotImplementedError


class LanguageModel:
    def complete(self, prompt: str) -> str:
        raise NotImplementedError
