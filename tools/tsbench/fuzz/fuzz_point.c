/* The point file, and the first operation of each of its groups. */
#include "fuzz.h"

#include "point.h"

/* A large batch, or a long lag, would only be slow. */
static void fill_if_small(const struct group *group, const struct source *source)
{
    enum { SMALL = 200 };
    if (group->delivery.batch_size <= SMALL && group->delivery.longest_lag <= SMALL) {
        struct parcel parcel = {0};
        delivery_fill(&group->delivery, source, group->first_operation, &parcel);
        parcel_free(&parcel);
    }
}

bool fuzz_one(const char *data, size_t size)
{
    json_t *json = json_loadb(data, size, JSON_REJECT_DUPLICATES, NULL);
    if (!json) {
        return false;
    }
    /* An input must not choose files to open. */
    json_object_del(json_object_get(json, "target"), "password_file");
    json_object_del(json_object_get(json, "dataset"), "file");

    struct point point;
    struct error error = {0};
    struct draw draw = {0};
    const bool ok = point_parse(json, &point, &error);
    for (size_t i = 0; ok && i < point.group_count; i++) {
        const struct group *group = &point.groups[i];
        if (group->writes) {
            fill_if_small(group, &point.source);
        } else {
            const int64_t ticks = draw_ticks_needed(&group->mix, &point.source);
            draw_query(&group->mix, &point.source, group->first_operation, ticks, &draw);
        }
    }
    draw_free(&draw);
    point_free(&point);
    return ok;
}
