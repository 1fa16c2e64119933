# Providers are separate distributions that add to this package.
__path__ = __import__("pkgutil").extend_path(__path__, __name__)

from conveyor.tasks import Task

__all__ = ["Task"]
__version__ = "1.0.0"
