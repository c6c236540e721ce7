package dev.fusebox.control;

/**
 * A bulkhead at this moment: its slots (for each key, if it has keys), those taken, and its queue.
 */
public record BulkheadStats(int size, int inUse, int waiting) {}
