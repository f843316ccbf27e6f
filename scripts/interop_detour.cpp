// Loads a mesh set with Detour, and walks between the pairs of places on standard input.
// For each it prints whether the goal was reached, the length from above, and the ground's height at the start.
#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <cmath>
#include <cstdio>

// As many as Recast's demo gives a query.
const int NODES = 2048;
const int LONGEST_PATH = 1024;
const float REACH[3] = {0.5f, 1.0f, 0.5f};

struct SetHeader {
    int magic, version, tiles;
    dtNavMeshParams params;
};

struct TileHeader {
    dtTileRef reference;
    int size;
};

static bool load(const char* path, dtNavMesh& mesh) {
    FILE* file = fopen(path, "rb");
    SetHeader set;
    if (!file || fread(&set, sizeof set, 1, file) != 1) return false;
    if (set.magic != ('M' << 24 | 'S' << 16 | 'E' << 8 | 'T') || set.version != 1) return false;
    if (dtStatusFailed(mesh.init(&set.params))) return false;
    for (int index = 0; index < set.tiles; index++) {
        TileHeader tile;
        if (fread(&tile, sizeof tile, 1, file) != 1) return false;
        auto data = static_cast<unsigned char*>(dtAlloc(tile.size, DT_ALLOC_PERM));
        if (fread(data, tile.size, 1, file) != 1) return false;
        if (dtStatusFailed(mesh.addTile(data, tile.size, DT_TILE_FREE_DATA, tile.reference, nullptr))) return false;
    }
    return fgetc(file) == EOF;
}

int main(int count, char** arguments) {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    if (count != 2 || !load(arguments[1], mesh) || dtStatusFailed(query.init(&mesh, NODES))) {
        fprintf(stderr, "Detour cannot load the file\n");
        return 1;
    }
    dtQueryFilter filter;
    float from[3], to[3];
    while (scanf("%f %f %f %f %f %f", from, from + 1, from + 2, to, to + 1, to + 2) == 6) {
        dtPolyRef first = 0, last = 0, corridor[LONGEST_PATH];
        float start[3] = {}, goal[3] = {}, corners[3 * LONGEST_PATH], length = 0;
        int polygons = 0, corner_count = 0;
        query.findNearestPoly(from, REACH, &filter, &first, start);
        query.findNearestPoly(to, REACH, &filter, &last, goal);
        dtStatus status = query.findPath(first, last, start, goal, &filter, corridor, &polygons, LONGEST_PATH);
        bool is_reached = status == DT_SUCCESS;
        if (is_reached) {
            query.findStraightPath(start, goal, corridor, polygons, corners, nullptr, nullptr, &corner_count, LONGEST_PATH);
        }
        for (int corner = 1; corner < corner_count; corner++) {
            const float* at = corners + 3 * corner;
            length += std::hypot(at[0] - at[-3], at[2] - at[-1]);
        }
        printf("%d %f %f\n", is_reached, length, start[1]);
    }
}
