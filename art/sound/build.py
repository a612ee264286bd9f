"""Synthesises every sound in the game. Needs numpy and soundfile.

    python3 art/sound/build.py
"""

from pathlib import Path

import numpy as np
import soundfile

OUTPUT = Path(__file__).resolve().parents[2] / "godot_project/game/sound/clips"
RATE = 32000
LOOP_IMPORT = '[remap]\n\nimporter="oggvorbisstr"\n\n[params]\n\nloop=true\n'

random = np.random.default_rng(1931)


def clock(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def loudest(wave, peak=1.0):
    return wave * peak / np.abs(wave).max()


def band(wave, low, high):
    """Filters round the end of the buffer, so a loop stays seamless."""
    hertz = np.maximum(np.fft.rfftfreq(len(wave), 1 / RATE), 1e-3)
    gain = 1 / np.sqrt((1 + (low / hertz) ** 4) * (1 + (hertz / high) ** 4))
    return loudest(np.fft.irfft(np.fft.rfft(wave) * gain, len(wave)))


def noise(seconds, low, high):
    return band(random.normal(size=len(clock(seconds))), low, high)


def struck(wave, decay):
    time = np.arange(len(wave)) / RATE
    return wave * np.exp(-time / decay) * np.minimum(time / 0.002, 1)


def swelled(wave):
    return wave * np.hanning(len(wave))


def glide(seconds, *hertz):
    """The phase of a pitch that slides through the given frequencies."""
    time = clock(seconds)
    return 2 * np.pi * np.cumsum(np.interp(time, np.linspace(0, seconds, len(hertz)), hertz)) / RATE


def saw(phase):
    return sum(np.sin(phase * harmonic) / harmonic for harmonic in range(1, 24))


def ring(seconds, decay, *hertz):
    time = clock(seconds)
    return loudest(sum(struck(np.sin(2 * np.pi * f * time), decay / (1 + n * 0.4)) / (1 + n) for n, f in enumerate(hertz)))


def arrange(seconds, *parts):
    """Mixes (start, gain, wave) parts. What overruns the end wraps to the start."""
    mixed = np.zeros(len(clock(seconds)))
    for start, gain, wave in parts:
        np.add.at(mixed, (round(start * RATE) + np.arange(len(wave))) % len(mixed), wave * gain)
    return mixed


def echoed(wave, decay, wet, looping=False):
    size = len(wave) + (0 if looping else round(decay * 5 * RATE))
    room = struck(noise(size / RATE, 80, 2500), decay)
    tail = np.fft.irfft(np.fft.rfft(wave, size) * np.fft.rfft(room, size), size)
    return np.pad(loudest(wave), (0, size - len(wave))) + loudest(tail, wet)


def thud(hertz, decay):
    seconds = decay * 7
    body = struck(np.sin(glide(seconds, hertz * 1.5, hertz, hertz * 0.8, hertz * 0.7)), decay)
    return body + struck(noise(seconds, hertz * 1.5, hertz * 9), decay / 2)


def click(hertz):
    return struck(noise(0.12, hertz, hertz * 3), 0.006) + 0.5 * ring(0.12, 0.018, hertz, hertz * 2.3)


def voice(seconds, *hertz):
    rasp = saw(glide(seconds, *hertz) + 3 * noise(seconds, 10, 60)) * (1 + noise(seconds, 20, 70))
    return swelled(band(rasp, 350, 650) + 0.5 * band(rasp, 1000, 1300) + 0.25 * noise(seconds, 900, 3000))


def note(semitones_from_a, seconds=4.0):
    hertz = 220 * 2 ** (semitones_from_a / 12)
    return ring(seconds, seconds / 5, hertz, hertz * 2.003, hertz * 3.01, hertz * 4.03)


def strings(seconds, *hertz):
    return band(sum(saw(glide(seconds, f, f)) for f in hertz), 60, 1400)


def effects():
    creak = swelled(band(saw(glide(0.6, 70, 130, 95, 190, 150) + 2 * noise(0.6, 5, 40)), 500, 1500))
    shot = np.tanh(4 * arrange(0.7, (0, 1, struck(noise(0.6, 200, 7000), 0.035)), (0, 0.6, thud(90, 0.06))))
    return {
        "step": echoed(arrange(0.3, (0, 1, thud(130, 0.022)), (0.06, 0.3, struck(noise(0.2, 600, 3000), 0.03))), 0.08, 0.2),
        "heavy_step": echoed(arrange(0.8, (0, 1, thud(58, 0.08)), (0, 0.3, click(700)), (0.09, 0.45, thud(95, 0.04))), 0.2, 0.35),
        "door_open": echoed(arrange(0.8, (0, 0.8, click(900)), (0.08, 0.6, creak)), 0.12, 0.3),
        "door_shut": echoed(arrange(0.5, (0, 1, thud(85, 0.05)), (0.03, 0.5, click(1100))), 0.16, 0.35),
        "door_rattle": arrange(0.6, *[(start, 1, click(700 + start * 900)) for start in (0, 0.09, 0.24, 0.31)]),
        "door_bang": echoed(np.tanh(2 * (thud(62, 0.1) + 0.5 * ring(0.7, 0.09, 143, 231, 377))), 0.3, 0.5),
        "shot": echoed(shot, 0.25, 0.45),
        "click": click(1800),
        "reload": arrange(3.0, *[(start, 1, click(f)) for start, f in ((0.1, 1500), (0.5, 800), (1.7, 1000), (1.8, 700), (2.5, 1300), (2.7, 900))]),
        "pick_up": arrange(0.6, (0, 0.6, swelled(noise(0.18, 1200, 5000))), (0.1, 0.5, ring(0.5, 0.09, 1760, 2640))),
        "bandage": arrange(1.0, *[(start, 1, swelled(noise(0.3, 1500, 6000))) for start in (0, 0.3, 0.65)]),
        "write": swelled(noise(1.2, 2500, 7000) * np.abs(noise(1.2, 4, 12))),
        "hurt": arrange(0.7, (0, 1, thud(70, 0.08)), (0.05, 0.35, voice(0.3, 150, 105))),
        "wind_up": arrange(1.0, (0, 0.8, voice(0.6, 48, 62, 75)), (0.5, 0.7, swelled(noise(0.3, 300, 1400)))),
        "groan": echoed(arrange(1.8, (0, 1, voice(1.4, 70, 58, 40)), (0.8, 1, thud(55, 0.1))), 0.25, 0.3),
        "snarl": echoed(voice(0.55, 170, 260, 190), 0.1, 0.25),
        "death_rattle": echoed(voice(1.1, 280, 150, 70), 0.15, 0.3),
        "crank": arrange(0.6, *[(n * 0.07, 1, click(500 + n * 40)) for n in range(5)], (0.3, 1, thud(70, 0.04))),
        "sting": echoed(arrange(3.0, (0, 1, thud(45, 0.3)), (0, 0.9, struck(strings(3, 55, 110, 116.5, 311, 466, 494), 0.7))), 0.5, 0.5),
        "power_on": echoed(arrange(3.0, (0, 1, thud(60, 0.1)), (0.1, 0.5, swelled(band(saw(glide(2.8, 15, 70, 100, 100)), 60, 900)))), 0.3, 0.3),
        "dawn": echoed(arrange(6.5, *[(n * 0.35, 1, note(pitch)) for n, pitch in enumerate((-12, -5, 0, 4, 7, 12))]), 0.5, 0.4),
    }


def loops():
    wind = noise(20, 120, 500) * (0.55 + 0.45 * noise(20, 0.05, 0.25))
    drone = np.sin(glide(20, 55, 55)) + 0.7 * np.sin(glide(20, 55.3, 55.3)) + 0.3 * np.sin(glide(20, 77.8, 77.8))
    drips = arrange(20, *[(start, 1, ring(0.4, 0.04, f)) for start, f in ((2, 1300), (7.5, 1100), (8.3, 1450), (15, 1200))])
    beat = 0.2
    drums = [(n * beat, 1 if n % 8 in (0, 3, 6) else 0.3, thud(52 if n % 8 in (0, 3, 6) else 110, 0.07)) for n in range(32)]
    bass = [(n * beat, 0.5, struck(strings(0.4, 58.3 if n % 16 > 11 else 55, 110.5), 0.12)) for n in range(32)]
    shriek = [(0, 0.2, swelled(strings(4, 440, 466))), (3.2, 0.24, swelled(strings(4, 622, 659)))]
    tune = (-12, -5, 3, 2, -16, -9, 0, -2, -19, -12, -4, 0, -17, -10, -1, 2)
    return {
        "ambience": wind + 0.12 * drone + 0.08 * echoed(drips, 0.4, 1.0, looping=True),
        "chase": echoed(arrange(32 * beat, *drums, *bass, *shriek), 0.25, 0.3, looping=True),
        "refuge": echoed(arrange(16, *[(n, 1, note(pitch)) for n, pitch in enumerate(tune)]), 0.6, 0.5, looping=True),
        "engine": arrange(2, *[(n / 12, 1 - n % 2 * 0.3, thud(65, 0.03)) for n in range(24)]) + 0.15 * noise(2, 300, 2000),
    }


def lures():
    shards = [(0.03 + n * 0.045, 0.8**n, ring(0.25, 0.04, random.uniform(2500, 6500))) for n in range(12)]
    strikes = [(n / 16, 1, ring(0.5, 0.12, 1180, 2710, 4300)) for n in range(24)]
    return {
        "smash": echoed(arrange(1.0, (0, 1.5, struck(noise(0.4, 1500, 9000), 0.05)), *shards), 0.15, 0.3),
        "bell": echoed(arrange(2.2, *strikes), 0.25, 0.35),
    }


def save(name, wave):
    soundfile.write(OUTPUT / f"{name}.ogg", loudest(wave, 0.85), RATE)


if __name__ == "__main__":
    OUTPUT.mkdir(parents=True, exist_ok=True)
    for name, wave in effects().items():
        save(name, wave)
    for name, wave in loops().items():
        save(name, wave)
        settings = OUTPUT / f"{name}.ogg.import"
        if not settings.exists():
            settings.write_text(LOOP_IMPORT)
    for name, wave in lures().items():
        save(name, wave)
