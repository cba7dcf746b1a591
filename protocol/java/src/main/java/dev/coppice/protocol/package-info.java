/**
 * The wire format that the service and its Java client share. Only {@link Proto} and {@link MalformedException} are API.
 * <b>Every other class here is internal:</b> it is public for the service's sake, and can change or go in any release.
 * Depends on nothing else in Coppice.
 */
package dev.coppice.protocol;
