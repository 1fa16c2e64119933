from acme.core import LanguageModel


class Echo(LanguageModel):
    def complete(self, prompt: str) -> str:
        return prompt
