/** Works out what static final fields hold, from a running class or by following its initialiser. */
package dev.kiln.frontend.java.statics;
