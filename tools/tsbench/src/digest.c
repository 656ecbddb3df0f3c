#include "digest.h"

enum { BLOCK_ROWS = 1024 };

struct digest digest_of_source(const struct source *source, int64_t rows)
{
    struct digest digest = {0};
    struct batch block = batch_new(BLOCK_ROWS);
    for (int64_t first = 0; first < rows; first += BLOCK_ROWS) {
        const int64_t left = rows - first;
        source_fill(source, first, (size_t)(left < BLOCK_ROWS ? left : BLOCK_ROWS), &block);
        for (size_t i = 0; i < block.rows; i++) {
            digest_add(&digest, block.time_us[i], block.sensor[i], block.value[i]);
        }
    }
    batch_free(&block);
    return digest;
}
