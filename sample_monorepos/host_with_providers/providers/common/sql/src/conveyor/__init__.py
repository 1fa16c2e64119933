# Licensed under the MIT licence.
__path__ = __import__("pkgutil").extend_path(__path__, __name__)
