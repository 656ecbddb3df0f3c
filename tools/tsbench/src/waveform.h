/*
 * Values that look like a plant's, for compression to work on. They use no function of libm, whose
 * last digit differs between machines, and stored runs depend on them: never change them.
 */
#ifndef TSBENCH_WAVEFORM_H
#define TSBENCH_WAVEFORM_H

#include <stdint.h>

enum waveform {
    WAVEFORM_UNIFORM, /* noise, which source.c makes itself */
    WAVEFORM_WALK,    /* drifts, in hundredths */
    WAVEFORM_SINE,    /* swings with a little noise, in hundredths */
    WAVEFORM_STEPS,   /* holds a level for hundreds of readings */
    WAVEFORM_CYCLE,   /* 12 bits: sensor 0 is a machine's angle, the others are sines */
    WAVEFORM_KINDS
};

enum { WAVEFORM_FULL_SCALE = 4096, WAVEFORM_CYCLE_US = 331000 };

/* WAVEFORM_KINDS for an unknown name. */
enum waveform waveform_find(const char *name);

/* Any but WAVEFORM_UNIFORM. `elapsed_us` is the tick's time since the first. */
double waveform_value(enum waveform waveform, uint64_t seed, int64_t sensor, int64_t tick,
                      int64_t elapsed_us);

#endif
