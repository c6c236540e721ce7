@file:JvmName("Joined")
@file:JvmMultifileClass

package com.example.kotlin

import dev.fusebox.RateLimited

@RateLimited("4/h", name = "joined") fun joined() = ""
