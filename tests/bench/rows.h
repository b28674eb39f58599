/* tests/bench/rows.h: the rows of the table. To add one, write it and name it in main.c. */
#pragma once

void bench_noise(void);
void bench_png(void);
void bench_hills(void);
void bench_alpine(void);
void bench_peaks(void);
void bench_earth(void);
void bench_gorges(void);
void bench_rivers(void);
void bench_mesh(void);
void bench_objects(void);
void bench_volume(void);
void bench_places(void);
void bench_library(void);
void bench_hills_http(void);
void bench_memory_hit(void);
void bench_disk_hit(void);
void bench_edit(void);
void bench_history(void);
void bench_start_up(void);
