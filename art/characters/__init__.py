"""Generates the sample's characters as glTF. Metres, Y up, facing +Z, their left at +X."""
