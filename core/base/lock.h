/* core/base/lock.h: a mutex and a condition, on each target that the library is built for. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#if defined _WIN32
#define WIN32_LEAN_AND_MEAN
#define WIN32_NO_STATUS /* It has a STATUS_NO_MEMORY of its own. */
#define NOMINMAX
#include <windows.h>
typedef SRWLOCK mutex;
#define mutex_init InitializeSRWLock
#define mutex_destroy(m) ((void)(m))
#define mutex_try TryAcquireSRWLockExclusive
#define mutex_lock AcquireSRWLockExclusive
#define mutex_unlock ReleaseSRWLockExclusive
#define thread_id() ((uintptr_t)GetCurrentThreadId())
typedef CONDITION_VARIABLE condition;
#define condition_init InitializeConditionVariable
#define condition_destroy(c) ((void)(c))
#define condition_wait(c, m) SleepConditionVariableSRW(c, m, INFINITE, 0)
#define condition_broadcast WakeAllConditionVariable

#elif defined __wasm__ /* It has one thread. */
typedef char mutex;
#define mutex_init(m) ((void)(m))
#define mutex_destroy(m) ((void)(m))
#define mutex_try(m) ((void)(m), true)
#define mutex_lock(m) ((void)(m))
#define mutex_unlock(m) ((void)(m))
#define thread_id() ((uintptr_t)1)
typedef char condition;
#define condition_init(c) ((void)(c))
#define condition_destroy(c) ((void)(c))
#define condition_wait(c, m) __builtin_trap()
#define condition_broadcast(c) ((void)(c))

#else
#include <pthread.h>
typedef pthread_mutex_t mutex;
#define mutex_init(m) pthread_mutex_init(m, NULL)
#define mutex_destroy pthread_mutex_destroy
#define mutex_try(m) (pthread_mutex_trylock(m) == 0)
#define mutex_lock pthread_mutex_lock
#define mutex_unlock pthread_mutex_unlock
#define thread_id() ((uintptr_t)pthread_self())
typedef pthread_cond_t condition;
#define condition_init(c) pthread_cond_init(c, NULL)
#define condition_destroy pthread_cond_destroy
#define condition_wait pthread_cond_wait
#define condition_broadcast pthread_cond_broadcast
#endif
