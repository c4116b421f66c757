/** 64 MiB, in UTF-8. */
export const MAX_EVENT_BYTES = 67_108_864;
/** The event itself is level 1. */
export const MAX_DEPTH = 128;
/** An array of millions of wrong items must not cost gigabytes to describe. */
export const MAX_PROBLEMS = 1000;
