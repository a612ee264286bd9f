"""The paints that props share."""

from modelling import Paint

OAK = Paint("wood", (0.42, 0.28, 0.17))
WALNUT = Paint("wood", (0.27, 0.17, 0.11))
PINE = Paint("wood", (0.6, 0.48, 0.32))
IRON = Paint("metal", (0.2, 0.2, 0.21))
STEEL = Paint("metal", (0.56, 0.58, 0.6))
BRASS = Paint("metal", (0.75, 0.58, 0.25))
COPPER = Paint("metal", (0.58, 0.33, 0.21))
ENAMEL = Paint("metal", (0.8, 0.8, 0.74))
OLIVE = Paint("metal", (0.3, 0.38, 0.3))
RED = Paint("metal", (0.62, 0.13, 0.1))
LINEN = Paint("matt", (0.76, 0.74, 0.66))
BLANKET = Paint("matt", (0.33, 0.4, 0.46))
VELVET = Paint("matt", (0.42, 0.14, 0.14))
STONE = Paint("matt", (0.5, 0.49, 0.46))
CARD = Paint("matt", (0.55, 0.45, 0.3))
SOOT = Paint("matt", (0.05, 0.05, 0.05))
FLAME = Paint("glow", (1.0, 0.85, 0.55))
EMBER = Paint("glow", (0.95, 0.35, 0.08))
MOONLIGHT = Paint("glow", (0.2, 0.28, 0.42))
