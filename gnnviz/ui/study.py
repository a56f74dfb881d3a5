from gnnviz.ui.devices import device_of

__all__ = ["device_of"]
