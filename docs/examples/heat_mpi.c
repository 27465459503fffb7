// Heat spreads over a plate whose rows are divided among the ranks. Each rank's
// rows stay on its device, and only the two at its edges leave it at each step.
//
//   heat_mpi [ROWS [COLUMNS [STEPS]]]
#include <liboffload>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// `ghosts` has the neighbours' rows, above and below. `edges` gets ours.
GPUKERN void advance(int64_t rows, int64_t columns, const double *now,
                     double *next, const double *ghosts, double *edges) {
  VECTORIZE_OVER(r, rows);
    VECTORIZE_OVER(c, columns);
      const int64_t i = r * columns + c;
      const double up = r > 0 ? now[i - columns] : ghosts[c];
      const double down = r < rows - 1 ? now[i + columns] : ghosts[columns + c];
      const double left = c > 0 ? now[i - 1] : 0;
      const double right = c < columns - 1 ? now[i + 1] : 0;
      // Both products are exact, so every target gives the same bits.
      next[i] = 0.5 * now[i] + 0.125 * (up + down + left + right);
    END_VECTORIZE;
  END_VECTORIZE;
  VECTORIZE_OVER(c, columns);
    edges[c] = next[c];
    edges[columns + c] = next[(rows - 1) * columns + c];
  END_VECTORIZE;
}

static double *zeros(size_t count) {
  double *memory = calloc(count, sizeof *memory);
  if (!memory) {
    perror("heat_mpi");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return memory;
}

static void exchange(int columns, const double *edges, double *ghosts, int rank,
                     int ranks) {
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(edges, columns, MPI_DOUBLE, above, 0, ghosts + columns, columns,
               MPI_DOUBLE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(edges + columns, columns, MPI_DOUBLE, below, 0, ghosts, columns,
               MPI_DOUBLE, above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// The sums pass from rank to rank, so that they are added in one order.
static void report(const double *plate, size_t first, size_t cells, int rank,
                   int ranks) {
  double sums[2] = {0, 0};
  if (rank > 0)
    MPI_Recv(sums, 2, MPI_DOUBLE, rank - 1, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  for (size_t i = 0; i < cells; ++i) {
    sums[0] += plate[i];
    sums[1] += plate[i] * (double)(first + i);
  }
  if (rank < ranks - 1)
    MPI_Send(sums, 2, MPI_DOUBLE, rank + 1, 0, MPI_COMM_WORLD);
  else
    printf("heat %.17g, moment %.17g\n", sums[0], sums[1]);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int64_t all_rows = argc > 1 ? atoi(argv[1]) : 1024;
  const int columns = argc > 2 ? atoi(argv[2]) : 1024;
  const int steps = argc > 3 ? atoi(argv[3]) : 100;
  if (all_rows < ranks || columns < 1) {
    if (rank == 0)
      fputs("heat_mpi: every rank needs a row, and a row a column\n", stderr);
    MPI_Finalize();
    return 1;
  }

  const int64_t first_row = all_rows * rank / ranks;
  const int64_t rows = all_rows * (rank + 1) / ranks - first_row;
  const size_t first = first_row * columns, cells = rows * columns;
  const size_t row_bytes = columns * sizeof(double);
  double *now = zeros(cells), *next = zeros(cells);
  double *ghosts = zeros(2 * (size_t)columns);
  double *edges = zeros(2 * (size_t)columns);
  for (size_t i = 0; i < cells; ++i)
    now[i] = (double)((first + i) * (first + i) % 101);
  memcpy(edges, now, row_bytes);
  memcpy(edges + columns, now + cells - columns, row_bytes);

  offloadcc_begin_residence(now, rows * row_bytes, OFFLOADCC_LENT);
  offloadcc_begin_residence(next, rows * row_bytes, OFFLOADCC_LENT);
  for (int step = 0; step < steps; ++step) {
    exchange(columns, edges, ghosts, rank, ranks);
    advance(rows, columns, now, next, ghosts, edges);
    double *const old = now;
    now = next;
    next = old;
  }
  offloadcc_end_residence(now);
  offloadcc_end_residence(next);

  report(now, first, cells, rank, ranks);
  free(now);
  free(next);
  free(ghosts);
  free(edges);
  MPI_Finalize();
}
