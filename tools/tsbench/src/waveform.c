#include "waveform.h"

#include "hash.h"

#include <string.h>

/* Walk, sine and steps are these many hundredths: a sensor's level, and the swing about it. */
enum { LOWEST_LEVEL = 4000, LEVELS = 2000, SWING = 2000 };

enum waveform waveform_find(const char *name)
{
    static const char *const names[WAVEFORM_KINDS] = {"uniform", "walk", "sine", "steps", "cycle"};
    int kind = 0;
    while (kind < WAVEFORM_KINDS && strcmp(names[kind], name) != 0) {
        kind++;
    }
    return (enum waveform)kind;
}

/* From -size to size, at a position of the stream named by `key`. */
static int64_t noise(uint64_t key, int64_t position, int64_t size)
{
    const uint64_t bits = hash_mix64(key + (uint64_t)position) >> 32U;
    return (int64_t)((bits * (uint64_t)(2 * size + 1)) >> 32U) - size;
}

/* size * sin(2 pi phase / period), by Bhaskara's fraction, which is within 0.2%. */
static int64_t sine(int64_t phase, int64_t period, int64_t size)
{
    enum { HALF_TURN = 4096 };
    const int64_t angle = phase % period * 2 * HALF_TURN / period;
    const int64_t arc = angle % HALF_TURN * (HALF_TURN - angle % HALF_TURN);
    const int64_t height = size * 16 * arc / (INT64_C(5) * HALF_TURN * HALF_TURN - 4 * arc);
    return angle < HALF_TURN ? height : -height;
}

/*
 * A sum of steps would need every earlier tick. Straight lines between random knots, four times as
 * far apart and twice as high in each layer, spread as a random walk does.
 */
static int64_t walk(uint64_t key, int64_t tick)
{
    enum { LAYERS = 9, FRACTION = 1U << (2U * LAYERS) };
    int64_t sum = 0;
    for (unsigned layer = 0; layer < LAYERS; layer++) {
        const uint64_t knots = key + ((uint64_t)layer << 56U);
        const int64_t length = (int64_t)(UINT64_C(1) << (2 * layer));
        const int64_t size = (int64_t)(UINT64_C(3) << layer);
        const int64_t knot = (int64_t)((uint64_t)tick >> (2 * layer));
        const int64_t after = tick - knot * length;
        const int64_t line =
            noise(knots, knot, size) * (length - after) + noise(knots, knot + 1, size) * after;
        sum += line * (int64_t)((uint64_t)FRACTION >> (2 * layer));
    }
    return sum / FRACTION;
}

static int64_t cycle(uint64_t key, int64_t sensor, int64_t tick, int64_t elapsed_us)
{
    enum { NOISE = 8, SPAN = WAVEFORM_FULL_SCALE - 2 * NOISE - 1 };
    const int64_t phase = elapsed_us % WAVEFORM_CYCLE_US;
    const int64_t clean = sensor == 0
                              ? phase * SPAN / WAVEFORM_CYCLE_US
                              : SPAN / 2 + sine(phase * (1 + (sensor - 1) % 8) + sensor * 10000,
                                                WAVEFORM_CYCLE_US, SPAN / 2);
    return NOISE + clean + noise(key, tick, NOISE);
}

double waveform_value(enum waveform waveform, uint64_t seed, int64_t sensor, int64_t tick,
                      int64_t elapsed_us)
{
    const uint64_t key = hash_at(~seed, (uint64_t)sensor);
    if (waveform == WAVEFORM_CYCLE) {
        return (double)cycle(key, sensor, tick, elapsed_us);
    }
    const int64_t period = 200 + (int64_t)((key >> 16U) % 800);
    const int64_t phase = tick + (int64_t)((key >> 32U) % 1000);
    int64_t hundredths = LOWEST_LEVEL + (int64_t)(key % LEVELS);
    if (waveform == WAVEFORM_WALK) {
        hundredths += walk(key, tick);
    } else if (waveform == WAVEFORM_SINE) {
        hundredths += sine(phase, period, SWING) + noise(key, tick, 3);
    } else {
        hundredths += 100 * noise(key, phase / period, SWING / 100);
    }
    return (double)hundredths / 100;
}
