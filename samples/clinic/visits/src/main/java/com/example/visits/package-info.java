/** The clinic's records: Spring MVC over PostgreSQL. It knows nothing of Fusebox. */
package com.example.visits;
