/**
 * The benchmarks. Each starts its servers as processes of their own, on loopback, and loads them from this one.
 */
package dev.coppice.load.bench;
