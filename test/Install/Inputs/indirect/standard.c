#if __STDC_VERSION__ != EXPECTED
#error the standard is another
#endif
int unused;
