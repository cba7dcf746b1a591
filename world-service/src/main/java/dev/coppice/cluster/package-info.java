/**
 * Many machines: Pekko's Cluster Sharding places the worlds, and this package takes, finds and hands them over.
 * A single node starts none of it. It may use the host, the store and the security settings.
 */
package dev.coppice.cluster;
