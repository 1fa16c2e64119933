from acme.core.base import Embedding, LanguageModel

__all__ = ["Embedding", "LanguageModel"]
