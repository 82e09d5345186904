import { createBrowserRouter } from 'react-router';
import { CodePage } from './code/code-page.tsx';
import { ComparePage } from './compare/compare-page.tsx';
import { FilesTab } from './files/files-tab.tsx';
import { ImportPage } from './imports/import-page.tsx';
import { ProgramsTab } from './imports/programs-tab.tsx';
import { StatusTab } from './imports/status-tab.tsx';
import { JobPage } from './jobs/job-page.tsx';
import { JobsPage } from './jobs/jobs-page.tsx';
import { ReleasesPage } from './releases/releases-page.tsx';
import { SearchPage } from './search/search-page.tsx';
import { AppShell } from './shell/app-shell.tsx';
import { NotFound, RouteErrorAlert } from './shell/fallbacks.tsx';
import { HomeRedirect } from './shell/home-redirect.tsx';
import { UploadPage } from './upload/upload-page.tsx';

const importTabRoutes = [
  { index: true, Component: StatusTab },
  { path: 'files', Component: FilesTab },
  { path: 'programs', Component: ProgramsTab },
];

const pageRoutes = [
  { index: true, Component: HomeRedirect },
  { path: 'releases', Component: ReleasesPage },
  { path: 'compare', Component: ComparePage },
  { path: 'search', Component: SearchPage },
  { path: 'jobs', Component: JobsPage },
  { path: 'jobs/:id', Component: JobPage },
  // No conflict with the gateway's `/upload` route, which accepts only POST.
  { path: 'upload', Component: UploadPage },
  { path: 'imports/:id', Component: ImportPage, children: importTabRoutes },
  { path: 'code/:id', Component: CodePage },
  { path: '*', Component: NotFound },
];

export const router = createBrowserRouter([
  {
    Component: AppShell,
    ErrorBoundary: RouteErrorAlert,
    children: [{ ErrorBoundary: RouteErrorAlert, children: pageRoutes }],
  },
]);
