import { chromium } from 'playwright-core';

export const launchChromium = () =>
  chromium.launch({ executablePath: process.env.FS_TEST_CHROMIUM ?? '/usr/bin/chromium' });
