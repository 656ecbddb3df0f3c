/* The point file, and the first queries that are drawn from it. */
#include "fuzz.h"

#include "point.h"

bool fuzz_one(const char *data, size_t size)
{
    json_t *json = json_loadb(data, size, JSON_REJECT_DUPLICATES, NULL);
    if (!json) {
        return false;
    }
    /* An input must not choose files to open. */
    json_object_del(json_object_get(json, "target"), "password_file");

    struct point point;
    struct error error = {0};
    struct draw draw = {0};
    const bool ok = point_parse(json, &point, &error);
    for (size_t i = 0; ok && i < point.group_count; i++) {
        const struct group *group = &point.groups[i];
        if (!group->writes) {
            const int64_t ticks = draw_ticks_needed(&group->mix, &point.source);
            draw_query(&group->mix, &point.source, group->first_operation, ticks, &draw);
        }
    }
    draw_free(&draw);
    point_free(&point);
    return ok;
}
