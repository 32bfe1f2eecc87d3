// The driver chooses the teams, so each work-item reports where it finds itself.
#define BEGIN                                                     \
  uint id = get_global_linear_id(), lane = LANE, size = TEAM_SIZE; \
  places[id] = TEAM_ID;                                           \
  places[items + id] = lane;                                      \
  places[2 * items + id] = FULL_SIZE
#define ROW(row) out[(row) * items + id]
