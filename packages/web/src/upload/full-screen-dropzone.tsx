import { Center } from '@mantine/core';
import { Dropzone } from '@mantine/dropzone';
import { useNavigate } from 'react-router';
import { addDraftTransfers } from './transfers.ts';

export function FullScreenDropzone() {
  const navigate = useNavigate();
  return (
    <Dropzone.FullScreen
      aria-hidden
      activateOnKeyboard={false}
      onDrop={(files) => {
        addDraftTransfers(files);
        if (location.pathname !== '/upload') void navigate('/upload');
      }}
    >
      <Center h="85dvh" fz="xl" fw={600}>
        Drop to upload
      </Center>
    </Dropzone.FullScreen>
  );
}
